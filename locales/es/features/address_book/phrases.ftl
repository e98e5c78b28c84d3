someone_unnamed = Alguien
