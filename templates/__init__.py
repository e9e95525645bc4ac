"""All wording and markup."""
