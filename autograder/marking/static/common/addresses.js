// Names questions, answers and students in addresses.

// The part of a query that names a question, or one student's answer to it.
export function about(question, student) {
  const query = { notebook: question.notebook, question: question.id };
  return student ? { ...query, student } : query;
}

// What follows the # in the address of a question, or of one student's answer to it.
export function placeOf(question, student) {
  return new URLSearchParams(about(question, student)).toString();
}

// `who` holds a student's `id`, or the key of their `upload`.
export function studentAddress(who) {
  return `student?${new URLSearchParams(who)}`;
}
