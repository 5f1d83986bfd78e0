use std::{
    any::{Any, TypeId},
    sync::Arc,
};

/// A server's shared values, one of each type. There are few, so a scan beats hashing.
#[derive(Default)]
pub(crate) struct States(Vec<(TypeId, Arc<dyn Any + Send + Sync>)>);

impl States {
    pub(crate) fn insert<T: Send + Sync + 'static>(&mut self, value: Arc<T>) {
        self.0.push((TypeId::of::<T>(), value));
    }

    pub(crate) fn get<T: Send + Sync + 'static>(&self) -> Option<Arc<T>> {
        let (_, value) = self.0.iter().find(|(id, _)| *id == TypeId::of::<T>())?;
        value.clone().downcast().ok()
    }

    pub(crate) fn contains(&self, type_id: TypeId) -> bool {
        self.0.iter().any(|(id, _)| *id == type_id)
    }
}
