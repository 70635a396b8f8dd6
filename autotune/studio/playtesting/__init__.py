"""Games that people played: those of the Play tab, and a playtest sheet that is opened."""
