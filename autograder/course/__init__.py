"""Read and check a course's source.

- `settings` reads course.toml. Start at `config.read_course`.
- `problem` reads one problem's folder. Start at `loading.load_problem`.
- `copying` copies a function out of an author's file. Start at `definitions.SourceFile`.
- `migration` brings the folder of an earlier release's course up to date.
"""
