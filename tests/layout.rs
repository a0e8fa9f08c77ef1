//! The rules on imports that docs/architecture.md states. Test code is exempt.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree, Visibility};

/// A folder imports only from those before it.
const FOLDERS: &str = "base files puyo pad planner arena render vision devices profile calibrate \
                       tracker session live review practice desktop app cli";

type ModulePath = Vec<String>;

#[derive(Default)]
struct SourceFile {
    module: ModulePath,
    /// How many inline modules the visitor is inside.
    depth: usize,
    children: Vec<String>,
    /// Every path that the file names, from the crate's root.
    named: Vec<ModulePath>,
    /// The names that `use` brings in, and where each comes from.
    aliases: BTreeMap<String, ModulePath>,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.into_iter().any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

impl SourceFile {
    fn absolute(&self, path: &[String]) -> Option<ModulePath> {
        let ups = path.iter().take_while(|name| *name == "super").count();
        let base = match path[0].as_str() {
            "crate" => return Some(path[1..].to_vec()),
            "super" => &self.module[..self.module.len() - ups.saturating_sub(self.depth)],
            name if self.children.iter().any(|child| child == name) => &self.module,
            name => return Some([self.aliases.get(name)?, &path[1..]].concat()),
        };
        Some([base, &path[ups..]].concat())
    }

    fn import(&mut self, mut path: Vec<String>, tree: &UseTree) {
        let (name, alias) = match tree {
            UseTree::Path(inner) => {
                path.push(inner.ident.to_string());
                return self.import(path, &inner.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(path.clone(), tree));
            }
            UseTree::Name(leaf) => (leaf.ident.to_string(), None),
            UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
            UseTree::Glob(_) => ("*".into(), None),
        };
        path.extend((name != "self").then_some(name));
        if let Some(absolute) = self.absolute(&path) {
            self.aliases.insert(alias.unwrap_or(path[path.len() - 1].clone()), absolute.clone());
            self.named.push(absolute);
        }
    }
}

impl Visit<'_> for SourceFile {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if is_for_tests(&module.attrs) => {}
            Item::Use(import) if is_for_tests(&import.attrs) => {}
            Item::Use(import) => self.import(Vec::new(), &import.tree),
            Item::Mod(module) if module.content.is_none() => {
                self.children.push(module.ident.to_string())
            }
            Item::Mod(module) => {
                self.depth += 1;
                visit::visit_item_mod(self, module);
                self.depth -= 1;
            }
            item => visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let names: Vec<_> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.named.extend(self.absolute(&names).filter(|_| names.len() > 1));
        visit::visit_path(self, path);
    }
}

fn read(module: ModulePath, files: &mut BTreeMap<ModulePath, SourceFile>) {
    let stem =
        Path::new("src").join(if module.is_empty() { "lib".into() } else { module.join("/") });
    // A module that is chosen by `#[path]` has a file for each system.
    let mut paths = vec![stem.with_extension("rs"), stem.join("mod.rs")];
    paths.retain(|path| path.exists());
    if paths.is_empty() {
        paths.extend(stem.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    }
    let mut file = SourceFile { module: module.clone(), ..SourceFile::default() };
    for path in paths {
        file.visit_file(&syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap());
    }
    file.children
        .iter()
        .for_each(|child| read([&module[..], std::slice::from_ref(child)].concat(), files));
    files.insert(module, file);
}

/// The file that defines what a path names, through any re-exports.
fn home(path: &[String], files: &BTreeMap<ModulePath, SourceFile>) -> ModulePath {
    let length = (0..=path.len()).rfind(|&length| files.contains_key(&path[..length])).unwrap();
    match path.get(length).and_then(|name| files[&path[..length]].aliases.get(name)) {
        Some(source) if *source != path[..=length] => {
            home(&[source, &path[length + 1..]].concat(), files)
        }
        _ => path[..length].to_vec(),
    }
}

/// Each file with each other file that it imports from.
fn imports() -> BTreeSet<(ModulePath, ModulePath)> {
    let mut files = BTreeMap::new();
    read(Vec::new(), &mut files);
    let of = |(module, file): (&ModulePath, &SourceFile)| -> Vec<_> {
        file.named.iter().map(|path| (module.clone(), home(path, &files))).collect()
    };
    let imports: BTreeSet<_> =
        files.iter().flat_map(of).filter(|(from, _)| !from.is_empty()).collect();
    let known = [["puyo", "game"], ["puyo", "board"]].map(|path| path.map(String::from).to_vec());
    assert!(imports.contains(&known.into()), "an import through a re-export was missed");
    imports
}

fn assert_none<'a>(what: &str, faults: impl Iterator<Item = &'a (ModulePath, ModulePath)>) {
    let faults: Vec<_> =
        faults.map(|(from, to)| format!("{} -> {}", from.join("/"), to.join("/"))).collect();
    assert!(faults.is_empty(), "{what}:\n{}", faults.join("\n"));
}

#[test]
fn a_folder_imports_only_from_those_above_it() {
    let rank = |module: &ModulePath| {
        FOLDERS
            .split(' ')
            .position(|folder| folder == module[0])
            .expect("a folder is not in the layout")
    };
    assert_none("imports from below", imports().iter().filter(|(from, to)| rank(to) > rank(from)));
}

#[test]
fn no_two_files_import_each_other_apart_from_a_module_and_its_children() {
    let imports = imports();
    let mutual = imports.iter().filter(|(from, to)| {
        from < to && !to.starts_with(from) && imports.contains(&(to.clone(), from.clone()))
    });
    assert_none("files that import each other", mutual);
}
