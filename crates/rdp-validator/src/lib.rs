//! Finds the mistakes in RDP commands that only a console would show.
