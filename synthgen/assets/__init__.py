"""Outside assets: the manifest, downloads and the cache."""
