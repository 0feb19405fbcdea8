"""The Excel add-in: xlwings UDFs, their VBA wrappers and the .xlam that holds those."""
