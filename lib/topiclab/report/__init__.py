"""What the commands hand to people: spreadsheets and web pages."""
