"""Ways of getting from V dimensions to K, and the geometry that makes them needed."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, ["volumes"])
