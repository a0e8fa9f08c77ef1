//! Files as people type them and editors save them.

use crate::{Home, fixture};

/// The same text with a BOM and CRLF, as UTF-16, with blank lines, in capitals and at full width.
fn variants(text: &str) -> [Vec<u8>; 6] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let widen = |c: char| match c {
        '0'..='9' | 'a'..='z' | 'A'..='Z' => char::from_u32(c as u32 + 0xFEE0).unwrap(),
        _ => c,
    };
    [
        windows.clone().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("\n{}", text.replace('\n', " \n\n")).into(),
        text.to_uppercase().into(),
        text.chars().map(widen).collect::<String>().into(),
    ]
}

/// `line` reads the file `f`, and the first line of its answer must not depend on the variant.
fn reads_the_same(home: &Home, line: &str, text: &str) {
    let answer = |bytes: &[u8]| {
        home.write("f", bytes);
        let mut answer = home.run(line).ok().lines().remove(0);
        answer["cpu_ms_per_move"].take();
        answer
    };
    let clean = answer(text.as_bytes());
    for (number, bytes) in variants(text).iter().enumerate() {
        assert_eq!(answer(bytes), clean, "variant {number}");
    }
}

fn frozen(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

#[test]
fn a_profile_reads_the_same_however_it_is_saved() {
    let home = Home::new();
    std::fs::copy(fixture("practice.png"), home.path("p.png")).unwrap();
    reads_the_same(&home, "read p.png --json --profile f", &frozen("profile-v1.toml"));
}

#[test]
fn presets_and_forms_read_the_same_however_they_are_saved() {
    let plan = "puyo plan RG.... RG BB --nodes 3000 --threads 1 --json";
    reads_the_same(&Home::new(), &format!("{plan} --preset f"), &frozen("race-v1.toml"));
    reads_the_same(&Home::new(), &format!("{plan} --form f"), &frozen("form-v1.toml"));
}

#[test]
fn queues_and_batches_read_the_same_however_they_are_saved() {
    let bench = "puyo bench --queues f --max-pairs 4 --fire-at 40 --nodes 1 --threads 1 --json";
    reads_the_same(&Home::new(), bench, "# mine\n7 rr rr gb\n");
    let request =
        "{\"board\": [\"rg....\"], \"moves\": [{\"pair\": \"by\", \"x\": 2, \"rot\": 1}]}\n";
    reads_the_same(&Home::new(), "puyo link --batch f", request);
}

#[test]
fn a_misspelt_key_is_named_with_its_line_and_the_right_one() {
    let home = Home::new();
    for (flag, name, key, slip) in [
        ("puyo plan ...... RG --preset", "race-v1.toml", "depth", "detph"),
        ("puyo plan ...... RG --form", "form-v1.toml", "rows", "row"),
        ("puyo plan ...... RG --weights", "linear-v1.toml", "version", "versoin"),
        ("read p.png --profile", "profile-v1.toml", "hold_ms", "holdms"),
    ] {
        let text = frozen(name).replace(&format!("{key} ="), &format!("{slip} ="));
        let line = 1 + text.lines().position(|line| line.starts_with(slip)).unwrap();
        home.write("f.toml", text);
        home.run(&format!("{flag} f.toml"))
            .refused(&format!("line {line}: unknown key `{slip}`; did you mean `{key}`?"));
    }
    let answer = home.feed("puyo resolve --batch -", &[], "\n{\"borad\": []}").lines();
    assert_eq!(answer[0]["error"], "line 2: unknown key `borad`; did you mean `board`?");
}

#[test]
#[ignore = "needs ../shared"]
fn every_reference_puyo_board_is_read_from_an_argument_a_file_and_a_batch() {
    let home = Home::new();
    let cases = crate::json_lines(&std::fs::read_to_string(crate::shared("typed.jsonl")).unwrap());
    let cases: Vec<_> = cases.iter().filter(|case| case["game"] == "puyo").collect();
    assert!(cases.len() >= 13);
    for case in cases {
        let text = case["text"].as_str().unwrap();
        home.write("board.txt", text);
        let request = serde_json::json!({ "board": text }).to_string();
        for ran in [
            home.feed("puyo resolve --json", &[text.as_ref()], ""),
            home.run("puyo resolve --json board.txt"),
            home.feed("puyo resolve --batch -", &[], request),
        ] {
            let after = ran.ok().lines()[0]["after"].as_array().unwrap().clone();
            let pieces: Vec<_> = after.into_iter().filter(|row| row != "......").collect();
            assert_eq!(&pieces, case["board"].as_array().unwrap(), "{}", case["kind"]);
        }
    }
}
