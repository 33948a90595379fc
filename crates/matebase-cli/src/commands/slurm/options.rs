//! The user's own options for `sbatch`, and how they go together with ours.

use anyhow::ensure;

/// How an option may be spelled. `sbatch` takes any start of a long name that fits no other.
struct Name {
    short: Option<&'static str>,
    long: &'static str,
    shortest: &'static str,
}

const COMMENT: Name = Name::new(None, "--comment", "--com");
const DEPENDENCY: Name = Name::new(Some("-d"), "--dependency", "--dep");
/// The options that say how many cores a job gets, or whether it shares its node.
const CORES: [Name; 7] = [
    Name::new(Some("-c"), "--cpus-per-task", "--cpus-per-t"),
    Name::new(None, "--cpus-per-gpu", "--cpus-per-g"),
    Name::new(Some("-n"), "--ntasks", "--ntasks"),
    Name::new(None, "--ntasks-per-node", "--ntasks-per-n"),
    Name::new(None, "--mincpus", "--minc"),
    Name::new(None, "--exclusive", "--exclus"),
    Name::new(Some("-s"), "--oversubscribe", "--overs"),
];

pub struct SbatchOptions {
    /// The user's other options. They come after ours, and so overrule them.
    overruling: Vec<String>,
    comment: Option<String>,
    dependency: Option<String>,
}

impl SbatchOptions {
    pub fn new(words: &[String]) -> anyhow::Result<SbatchOptions> {
        let mut overruling = words.to_vec();
        let comment = COMMENT.take(&mut overruling);
        let dependency = DEPENDENCY.take(&mut overruling);
        ensure!(
            dependency.as_ref().is_none_or(|list| !list.contains('?')),
            "a --dependency with `?` cannot hold beside the jobs' own, as Slurm does not mix `?` and `,`; \
             give it to a job of your own, and depend on that"
        );
        Ok(SbatchOptions {
            overruling,
            comment,
            dependency,
        })
    }

    pub fn has_cores(&self) -> bool {
        let mut words = self.overruling.iter();
        words.any(|word| CORES.iter().any(|name| name.value_in(word).is_some()))
    }

    /// Whether the user gives `--mem-per-cpu` or `--mem-per-gpu`, beside which `sbatch` refuses `--mem`.
    pub fn has_memory_per_core(&self) -> bool {
        self.overruling
            .iter()
            .any(|word| word.starts_with("--mem-per"))
    }

    /// The user's options, with our `dependencies` among theirs and our `mark` at the end of their comment.
    pub fn merged(&self, mut dependencies: Vec<String>, mark: &str) -> Vec<String> {
        let mut words = self.overruling.clone();
        dependencies.extend(self.dependency.clone());
        if !dependencies.is_empty() {
            words.push(format!("--dependency={}", dependencies.join(",")));
        }
        words.push(match &self.comment {
            Some(theirs) => format!("--comment={theirs} {mark}"),
            None => format!("--comment={mark}"),
        });
        words
    }
}

impl Name {
    const fn new(short: Option<&'static str>, long: &'static str, shortest: &'static str) -> Name {
        Name {
            short,
            long,
            shortest,
        }
    }

    /// The value that a word holds, if any. The outer `None` says that the word is not this option.
    fn value_in<'a>(&self, word: &'a str) -> Option<Option<&'a str>> {
        if let Some(value) = self.short.and_then(|short| word.strip_prefix(short)) {
            return Some(Some(value).filter(|value| !value.is_empty()));
        }
        let (name, value) = word
            .split_once('=')
            .map_or((word, None), |(name, value)| (name, Some(value)));
        (name.starts_with(self.shortest) && self.long.starts_with(name)).then_some(value)
    }

    /// Takes every use of this option out, and gives the last value, which is the one that `sbatch` would heed.
    fn take(&self, words: &mut Vec<String>) -> Option<String> {
        let mut last = None;
        let mut given = std::mem::take(words).into_iter();
        while let Some(word) = given.next() {
            match self.value_in(&word) {
                Some(value) => last = value.map(String::from).or_else(|| given.next()),
                None => words.push(word),
            }
        }
        last.filter(|value| !value.is_empty())
    }
}
