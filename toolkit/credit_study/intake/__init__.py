"""Any lender's file to one clean table: reading, roles, leaks, and starting a study."""
