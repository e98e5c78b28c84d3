someone_unnamed = Jemand
