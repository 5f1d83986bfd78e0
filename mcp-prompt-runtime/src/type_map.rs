//! Values that are looked up by their type.

use std::{
    any::{Any, TypeId},
    sync::Arc,
};

/// At most one value of each type. There are few, so a scan beats hashing.
#[derive(Default)]
pub(crate) struct TypeMap(Vec<(TypeId, Arc<dyn Any + Send + Sync>)>);

impl TypeMap {
    pub(crate) fn insert<T: Send + Sync + 'static>(&mut self, value: Arc<T>) {
        self.0.push((TypeId::of::<T>(), value));
    }

    pub(crate) fn contains(&self, type_id: TypeId) -> bool {
        self.find(type_id).is_some()
    }

    pub(crate) fn get<T: 'static>(&self) -> Option<&T> {
        self.find(TypeId::of::<T>())?.downcast_ref()
    }

    pub(crate) fn get_shared<T: Send + Sync + 'static>(&self) -> Option<Arc<T>> {
        self.find(TypeId::of::<T>())?.clone().downcast().ok()
    }

    /// The value to change, made if there is none. It must not have been shared yet.
    pub(crate) fn get_or_default<T: Default + Send + Sync + 'static>(&mut self) -> &mut T {
        if !self.contains(TypeId::of::<T>()) {
            self.insert(Arc::<T>::default());
        }
        let mut values = self.0.iter_mut();
        let own = values.find_map(|(_, value)| Arc::get_mut(value)?.downcast_mut());
        own.expect("it was inserted and not shared")
    }

    fn find(&self, type_id: TypeId) -> Option<&Arc<dyn Any + Send + Sync>> {
        let (_, value) = self.0.iter().find(|(id, _)| *id == type_id)?;
        Some(value)
    }
}
