//! The order of the core's busy functions.

use std::collections::HashMap;

use anyhow::Result;
use object::{Object, ObjectSymbol, SymbolKind};

use crate::{engine_root, text};

/// What a symbol is called in `linker/hot.txt`. The symbol itself changes with the engine's folder.
pub(crate) fn name_of(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol))
}

/// The symbols of `object` that are in that list, in its order, one to a line.
pub(super) fn busy_symbols(object: &[u8]) -> Result<String> {
    let list = text::read(&engine_root().join("linker/hot.txt"), "order")?;
    let places = HashMap::<_, _>::from_iter(list.lines().zip(0..));
    let object = object::File::parse(object)?;
    let functions = object.symbols().filter(|it| it.kind() == SymbolKind::Text);
    let symbols = functions.flat_map(|it| it.name());
    let mut busy = Vec::from_iter(symbols.filter_map(|it| Some((places.get(&*name_of(it))?, it))));
    busy.sort();
    Ok(busy.iter().map(|(_, it)| format!("{it}\n")).collect())
}
