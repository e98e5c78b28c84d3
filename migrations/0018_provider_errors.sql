-- Why a call failed, with the provider's own message, for the operator. It may quote the person, so
-- it is cleared with the run's journal and whenever one of their facts is erased.
alter table model_calls add error text;
create index on model_calls (id) where error is not null;
