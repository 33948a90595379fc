// What `cargo site` writes at the head of offline.js.
declare const VERSION: string;
declare const FILES: string[];
