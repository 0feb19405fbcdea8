"""The LibreOffice Calc extension, and the worker process that does its calculations."""
