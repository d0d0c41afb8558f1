//! The style sheets, pictures and fonts that pages have loaded, as the browser got them.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use crate::locked;

pub const LARGEST_ASSET: usize = 2 << 20;
const MOST_BYTES: usize = 24 << 20;
const MOST_ASSETS: usize = 5000;

pub struct Asset {
    /// After any redirect.
    pub address: String,
    pub content_type: String,
    pub bytes: Vec<u8>,
    /// A reply with the same version has the same content. None for what the server makes anew each time.
    pub(super) version: Option<String>,
}

/// By the address that was asked for. Clones share their assets, and the oldest make room.
#[derive(Clone, Default)]
pub struct Assets(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    by_address: HashMap<String, Arc<Asset>>,
    oldest_first: VecDeque<String>,
    bytes: usize,
}

impl Assets {
    pub fn get(&self, address: &str) -> Option<Arc<Asset>> {
        locked(&self.0).by_address.get(address).cloned()
    }

    pub(super) fn insert(&self, address: &str, asset: Arc<Asset>) {
        let mut kept = locked(&self.0);
        kept.bytes += asset.bytes.len();
        match kept.by_address.insert(address.into(), asset) {
            Some(old) => kept.bytes -= old.bytes.len(),
            None => kept.oldest_first.push_back(address.into()),
        }
        while kept.bytes > MOST_BYTES || kept.by_address.len() > MOST_ASSETS {
            let oldest = kept.oldest_first.pop_front().and_then(|address| kept.by_address.remove(&address));
            kept.bytes -= oldest.map_or(0, |asset| asset.bytes.len());
        }
    }
}

#[test]
fn the_oldest_assets_make_room() {
    let assets = Assets::default();
    for number in (0..20).chain([19, 19]) {
        let asset = Asset {
            address: String::new(),
            content_type: String::new(),
            bytes: vec![0; LARGEST_ASSET],
            version: None,
        };
        assets.insert(&number.to_string(), Arc::new(asset));
    }
    let kept: Vec<_> = (0..20).filter(|number| assets.get(&number.to_string()).is_some()).collect();
    assert_eq!(kept, Vec::from_iter(8..20));
}
