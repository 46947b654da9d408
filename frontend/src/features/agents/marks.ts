// An attached image is a mark in its message's text, so drafts and waiting messages carry their images along.
const mark = /\n?\[image:([a-z2-7]{16})\]/g;

/** Takes a message apart into its words and the ids of its images. */
export function splitMessage(text: string) {
  const images = Array.from(text.matchAll(mark), ([, id = ""]) => id);
  return { words: text.replace(mark, ""), images: [...new Set(images)] };
}

export const joinMessage = (words: string, images: string[]) => words + images.map((id) => `\n[image:${id}]`).join("");

export function withoutImage(text: string, id: string) {
  const { words, images } = splitMessage(text);
  const others = images.filter((other) => other !== id);
  return joinMessage(words, others);
}
