-- What fell due before this may have been sent by the service that the backup came from.
alter table restore_detector add restored_at timestamptz;
