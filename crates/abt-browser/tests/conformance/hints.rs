//! An error about a control gives a name that works.

use abt_browser::ErrorKind::*;
use abt_browser::KnownControls;

use crate::support::*;

#[test]
fn a_tie_gives_a_name_for_each_control() {
    run(async {
        let page = open(&format!(
            "{TELL}<h2>Profile</h2><button data-n=0>Edit</button><h2>Members</h2><table><tr><td>Ann<td><button data-n=1>Edit</button>
            <tr><td>Bob<td><button data-n=2>Edit</button></table><h2>Other</h2><p><button data-n=3>Edit</button><button data-n=4>Edit</button>"
        )).await?.now();
        let error = fails(
            page.at("Edit").click().await,
            Control,
            "`Edit under Profile`; `Edit in row Ann`; `Edit in row Bob`",
        );
        let names: Vec<_> = error.hint.as_deref().unwrap().split('`').skip(1).step_by(2).collect();
        assert_eq!(names.len(), 5);
        for (at, name) in names.into_iter().enumerate() {
            page.at(name).click().await?;
            page.check_title(&is(&at.to_string())).await?;
        }
        Ok(())
    });
}

#[test]
fn near_names_work_and_come_from_the_open_dialog() {
    run(async {
        let page =
            open("<ul><li>Ann <button>Remove</button><li>Bob <button>Remove</button></ul><h2>Notes</h2>")
                .await?
                .now();
        fails(page.at("Remve").click().await, Missing, "Did you mean `Remove in row Ann`?");
        fails(page.at("Remve in row Bob").click().await, Missing, "Did you mean `Remove in row Bob`?");
        fails(page.at("Remove under Nots").click().await, Missing, "No heading reads \"Nots\"");
        let page = open("<button>Save all</button><dialog id=d><button>Keep</button></dialog><script>d.showModal()</script>").await?.now();
        fails(page.at("Save").click().await, Missing, "include `Keep`.");
        Ok(())
    });
}

#[test]
fn a_name_that_shows_is_not_called_hidden() {
    run(async {
        let page =
            open("<label for=a>Notes</label><input id=a hidden><input aria-label=Code hidden>").await?.now();
        assert!(
            !fails(page.at("Notes").enter("x").await, Control, "is not a field").message.contains("hidden")
        );
        fails(page.at("Code").enter("x").await, Missing, "hidden");
        Ok(())
    });
}

#[test]
fn a_control_that_an_earlier_run_found_is_pointed_out_and_not_taken() {
    run(async {
        let html = "<p><button id=go>Save</button><p><button>Undo</button><p><button>Drop</button><button>Keep</button>";
        let (page, known) = (open(html).await?.now(), KnownControls::default());
        page.share_known_controls(known.clone());
        for name in ["Save", "Undo", "Drop"] {
            page.at(name).click().await?;
        }
        page.share_known_controls(KnownControls::from_json(known.to_json(|_| false).unwrap().as_bytes()));
        let change = "const [save, undo, drop] = document.querySelectorAll('button');
            save.innerText = 'Store'; document.body.append(save); undo.innerText = 'Revert'; drop.remove()";
        page.run_script(change).await?;
        fails(page.at("Save").click().await, Missing, "is now called `Store`");
        fails(page.at("Undo").click().await, Missing, "is now called `Revert`");
        fails(page.at("Drop").click().await, Missing, "Controls on the page include");
        Ok(())
    });
}
