//! What Carrel asks of the operating system.
