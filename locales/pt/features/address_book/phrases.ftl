someone_unnamed = Alguém
