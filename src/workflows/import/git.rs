//! Reading a git repository with the `git` on the PATH.
//!
//! Only stored objects are read, never the index or the working tree, so no hook, filter or file
//! monitor has a reason to run. The programs that a `git log` could start are switched off.

use crate::base::words::shorten;
use crate::notation::fault::Fault;
use crate::notation::source::read_text;
use std::ffi::OsStr;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// These override the repository's and the user's settings for `git log`, so that it starts no
/// other program and prints the same on every machine.
const PLAIN_LOG: &str = "log --no-ext-diff --no-textconv --no-show-signature --no-color --no-notes \
    --no-decorate --no-relative --encoding=UTF-8 --diff-algorithm=myers --find-renames \
    --src-prefix=a/ --dst-prefix=b/";

pub struct Repository {
    root: PathBuf,
}

impl Repository {
    /// The repository that holds this folder. It must have commits, and all of their history.
    pub fn open(folder: &Path) -> Result<Self, Fault> {
        let name = folder.display();
        if !folder.is_dir() {
            return Err(Fault::new(
                format!("there is no folder {name}"),
                "name the folder of a git repository",
            ));
        }
        let facts = ["rev-parse", "--is-shallow-repository", "--show-cdup"];
        let found = Self { root: folder.into() }.output(facts, &[])?;
        if String::from_utf8_lossy(&found.stderr).contains("not a git repository") {
            return Err(Fault::new(
                format!("{name} is not in a git repository"),
                "name the folder of a clone; an unpacked release has no history",
            ));
        }
        let found = String::from_utf8_lossy(&succeeded(found)?).into_owned();
        let (is_shallow, way_up) = found.split_once('\n').unwrap_or_default();
        if is_shallow == "true" {
            return Err(Fault::new(
                format!("{name} is a shallow clone, so its older commits are missing"),
                "run `git fetch --unshallow` in it, and import again",
            ));
        }
        let root = folder.join(way_up.trim_end()).canonicalize();
        let repository = Self {
            root: root.map_err(|error| {
                Fault::new(format!("cannot read {name}: {error}"), "check the folder's permissions")
            })?,
        };
        if !repository.output(["rev-parse", "--verify", "--quiet", "HEAD"], &[])?.status.success() {
            return Err(Fault::new(
                format!("the repository in {name} has no commits"),
                "commit the code first",
            ));
        }
        Ok(repository)
    }

    /// The top folder, to which the paths in commits are relative.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What `git log` prints with these further arguments.
    pub fn log(&self, arguments: &[&str]) -> Result<String, Fault> {
        self.text(PLAIN_LOG.split_whitespace().chain(arguments.iter().copied()))
    }

    /// The full id of the commit that a name such as `HEAD~2` or `v1.0` stands for.
    pub fn commit(&self, name: &str) -> Result<String, Fault> {
        let commit = format!("{name}^{{commit}}");
        let found = self.output(["rev-parse", "--verify", "--quiet", "--end-of-options", &commit], &[])?;
        if !found.status.success() {
            return Err(Fault::new(
                format!("the repository has no commit `{name}`"),
                "give an id, a tag or a branch that `git log` accepts",
            ));
        }
        Ok(String::from_utf8_lossy(&found.stdout).trim().into())
    }

    /// The path of every Python file at HEAD.
    pub fn python_files(&self) -> Result<Vec<String>, Fault> {
        let listed = self.text(["ls-tree", "-r", "-z", "--name-only", "HEAD"])?;
        Ok(listed
            .split('\0')
            .filter(|path| path.ends_with(".py") && !path.contains('\n'))
            .map(Into::into)
            .collect())
    }

    /// The text of files, each named as `COMMIT:PATH` or by its id, or why there is none.
    pub fn contents(&self, names: &[String]) -> Result<Vec<Result<String, Fault>>, Fault> {
        let requests: String = names.iter().map(|name| format!("{name}\n")).collect();
        let answers = succeeded(self.output(["cat-file", "--batch"], requests.as_bytes())?)?;
        let mut rest = &answers[..];
        let mut next = || {
            let (header, after) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
            rest = after;
            // The header is `ID TYPE SIZE`, or ends in `missing`.
            let (about, size) = str::from_utf8(header).ok()?.trim_end().rsplit_once(' ')?;
            let (content, after) = rest.split_at_checked(size.parse().ok()?)?;
            rest = after.get(1..)?;
            about.ends_with(" blob").then_some(content)
        };
        let text = |name: &String| {
            let missing =
                || Fault::new(format!("{name} is not a file"), "check the repository with `git fsck`");
            read_text(name.trim_start_matches("HEAD:"), next().ok_or_else(missing)?)
        };
        Ok(names.iter().map(text).collect())
    }

    fn text<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Result<String, Fault> {
        Ok(String::from_utf8_lossy(&succeeded(self.output(arguments, &[])?)?).into_owned())
    }

    fn output(
        &self,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
        input: &[u8],
    ) -> Result<Output, Fault> {
        let mut command = Command::new("git");
        command
            .arg("-C")
            .arg(&self.root)
            .args([
                "--no-pager",
                "--no-optional-locks",
                "-c",
                "core.fsmonitor=false",
                "-c",
                "core.quotePath=false",
            ])
            .args(["-c", "log.follow=false", "-c", "log.showRoot=true"])
            .args(arguments)
            // A partial clone would otherwise fetch what it lacks, and store it.
            .envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", ""), ("LC_ALL", "C")])
            // Inside a hook these name another repository than the one that was asked for.
            .env_remove("GIT_DIR")
            .env_remove("GIT_WORK_TREE")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let output = command.spawn().and_then(|mut child| {
            let pipe = child.stdin.take();
            // Git answers while it reads, so writing and reading in turn could block both sides.
            std::thread::scope(|scope| {
                scope.spawn(|| pipe.map(|mut pipe| pipe.write_all(input)));
                child.wait_with_output()
            })
        });
        output.map_err(|error| match error.kind() {
            ErrorKind::NotFound => Fault::new(
                "git is not on the PATH, and this import reads the history with it",
                "install git, or add its folder to the PATH",
            ),
            _ => Fault::new(format!("cannot run git: {error}"), "check that `git --version` works"),
        })
    }
}

fn succeeded(output: Output) -> Result<Vec<u8>, Fault> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    let message = String::from_utf8_lossy(&output.stderr);
    let remedy = if message.contains("promisor") || message.contains("lazy fetch") {
        "this is a partial clone, and importing fetches nothing: clone it again without `--filter`"
    } else {
        "check that `git log -p` works in the repository"
    };
    Err(Fault::new(format!("git could not read the repository: {}", shorten(message.trim(), 600)), remedy))
}
