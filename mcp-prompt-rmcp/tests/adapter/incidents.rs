// The service of the README's comparison, which its doctests include.

struct Incidents {
    db: Db,
}

struct Db;

impl Db {
    async fn open_ids(&self) -> std::io::Result<Vec<u64>> {
        Ok(vec![7])
    }

    async fn log(&self, id: u64) -> std::io::Result<String> {
        Ok(format!("The log of incident {id}."))
    }
}
