//! Builds, runs and tests Diorama games.
