"""Thin, generated bridges from spreadsheet programs to `xlregress.functions`."""

from xlregress.hosts.installation import doctor, install, uninstall
from xlregress.hosts.interpreter import Finding

__all__ = ["Finding", "doctor", "install", "uninstall"]
