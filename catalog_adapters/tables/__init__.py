"""The one table reader: CSV, workbooks, JSON and XML become rows, which a layout turns into products."""
