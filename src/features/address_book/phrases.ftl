someone_unnamed = Someone
