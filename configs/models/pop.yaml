# Popularity has no settings.
