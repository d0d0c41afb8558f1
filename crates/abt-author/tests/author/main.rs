mod marks;
mod project;
mod results;
mod text;
mod words;
