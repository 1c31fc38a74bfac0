"""From judgments to the papers' tables. `reports/` draws them."""
