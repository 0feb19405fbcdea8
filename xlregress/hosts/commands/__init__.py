"""What the Excel ribbon and the Calc menu do. A host only asks, copies and enters formulas."""
