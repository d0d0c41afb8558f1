//! `run program` and `check exit status`.

use abt_journal::Status::{Error, Failed, Passed};

use crate::project::Project;

#[test]
fn a_program_gets_its_arguments_as_text_and_gives_its_output_and_status() {
    let project = Project::new();
    project.file("abt.toml", "program-time-limit = 3");
    project.file("books/data.txt", "beside the workbook\n");
    project.sheet(
        "books/book.csv",
        "setting | cases | independent
        test case | Text\nrun program | printf | [%s] | a b | $HOME; `id` * | <empty> | >>out
        check equal | #out & out.status | [a b][$HOME; `id` *][]0
        run program | cat | data.txt | >>out\ncheck equal | #out | beside the workbook
        test case | Expected\ncheck exit status | 3 | sh | -c | echo oops >&2; exit 3 | >>out
        check equal | #out.errors & out.status | oops3
        test case | Unexpected\ncheck exit status | 1 | true
        test case | Unsuccessful\nrun program | sh | -c | echo \"no $2\" >&2; exit 2 | sh | --password | hunter-22
        test case | Missing\nrun program | cat data.txt
        test case | Endless\nrun program | sh | -c | echo $$ > pid; echo waiting; exec sleep 600
        test case | Leaves one running\nrun program | sh | -c | sleep 600 & echo started
        test case | Flood\nrun program | cat | /dev/zero",
    );
    let ran = project.run(&["books/book.csv", "--workers", "4"]);
    let verdicts: Vec<_> = ran.verdicts().into_iter().map(|(_, status)| status).collect();
    assert_eq!(verdicts, [Passed, Passed, Failed, Error, Error, Error, Passed, Error], "{}", ran.text);
    let ran =
        ran.says("no •••••").says("a cell of its own").says("did not end within 3s").says("more than 20 MB");
    assert!(![ran.text, project.read("out/results.jsonl")].concat().contains("hunter-22"));
    assert!(!crate::project::is_running(project.read("books/pid").trim()));
}
