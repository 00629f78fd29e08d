"""Find out which of the template's functions a submission holds, in whatever shape."""

from verifier.discovery.search import Discovery, discover
from verifier.discovery.template import template_style

__all__ = ["Discovery", "discover", "template_style"]
