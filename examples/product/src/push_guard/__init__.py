"""A guard that is shipped as a product. Every hook imports this file, so keep it empty."""
