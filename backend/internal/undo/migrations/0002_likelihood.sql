-- How likely it is that the step made the change, and not the user meanwhile: an undo.Likelihood.
ALTER TABLE changes ADD COLUMN likelihood INTEGER NOT NULL DEFAULT 0;
