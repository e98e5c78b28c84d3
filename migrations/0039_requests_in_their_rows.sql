-- A compressed request nearly always fits in its row, which saves two writes to another table.
alter table model_attempts alter request set storage main;
