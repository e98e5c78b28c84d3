someone_unnamed = Quelqu'un
