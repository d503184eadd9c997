// The language's files as one chunk, which loads only when the language is in use.

export default import.meta.glob<object>("./*.json", { eager: true, import: "default" });
