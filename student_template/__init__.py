"""The stubs that an instructor hands out."""
