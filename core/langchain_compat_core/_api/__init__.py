"""Decorators that mark an API as deprecated or in beta."""
