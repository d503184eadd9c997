//! The built-in models, end to end: downloaded, converted, and run in a real worker process.

mod answers;
mod embeddings;
mod process;
mod scores;
mod servers;
mod support;
mod tool_template;
mod tools;
