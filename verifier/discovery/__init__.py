"""Find out which of the template's functions a submission holds, in whatever shape."""

from verifier.discovery.search import Discovery, discover

__all__ = ["Discovery", "discover"]
