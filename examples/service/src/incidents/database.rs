//! Incidents in SQLite. Every query names a tenant, and each tenant numbers its own.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use rusqlite::{Connection, OptionalExtension};

#[derive(Clone)]
pub struct Database(Arc<Mutex<Connection>>);

#[derive(serde::Deserialize)]
pub struct Incident {
    pub title: String,
    pub log: String,
}

impl Database {
    pub fn open(path: &str) -> Result<Self> {
        let connection = Connection::open(path).with_context(|| format!("cannot open {path}"))?;
        connection.execute_batch(
            "CREATE TABLE IF NOT EXISTS incidents (
                tenant TEXT, id INTEGER, title TEXT NOT NULL, log TEXT NOT NULL,
                PRIMARY KEY (tenant, id)
            )",
        )?;
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    pub async fn add(&self, tenant: &str, incident: Incident) -> Result<u32> {
        let sql = "INSERT INTO incidents
                   SELECT ?1, coalesce(max(id), 0) + 1, ?2, ?3 FROM incidents WHERE tenant = ?1
                   RETURNING id";
        self.query(tenant, move |connection, tenant| {
            connection.query_row(sql, (tenant, incident.title, incident.log), |row| {
                row.get(0)
            })
        })
        .await
    }

    pub async fn incident(&self, tenant: &str, id: u32) -> Result<Option<Incident>> {
        let sql = "SELECT title, log FROM incidents WHERE tenant = ?1 AND id = ?2";
        self.query(tenant, move |connection, tenant| {
            let found = connection.query_row(sql, (tenant, id), |row| {
                Ok(Incident {
                    title: row.get(0)?,
                    log: row.get(1)?,
                })
            });
            found.optional()
        })
        .await
    }

    /// The incidents whose number starts with `typed` or whose title holds it, newest first.
    pub async fn search(&self, tenant: &str, typed: &str) -> Result<Vec<u32>> {
        let sql = "SELECT id FROM incidents
                   WHERE tenant = ?1 AND (instr(id, ?2) = 1 OR instr(lower(title), lower(?2)))
                   ORDER BY id DESC";
        let typed = typed.trim().to_owned();
        self.query(tenant, move |connection, tenant| {
            connection
                .prepare(sql)?
                .query_map((tenant, typed), |row| row.get(0))?
                .collect()
        })
        .await
    }

    /// SQLite blocks, so it runs on the blocking pool.
    async fn query<T: Send + 'static>(
        &self,
        tenant: &str,
        run: impl FnOnce(&Connection, String) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (connection, tenant) = (self.0.clone(), tenant.to_owned());
        let work = move || {
            run(
                &connection.lock().unwrap_or_else(PoisonError::into_inner),
                tenant,
            )
        };
        Ok(tokio::task::spawn_blocking(work).await??)
    }
}
