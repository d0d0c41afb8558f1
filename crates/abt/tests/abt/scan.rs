use crate::project::Project;

const PAGE: &str = r#"<!doctype html><meta charset="utf-8"><title>Orders | Shop</title>
<label for="mui-17">Customer name: *</label><input id="mui-17" name="customer">
<label>Country <select data-testid="country" id="c"><option>Peru<option>Chad</select></label>
<input placeholder="Search"><button onclick="note.textContent = 'Searched'">Search</button>
<label><input type="radio" name="size" value="s"> Small</label><label><input type="radio" name="size" value="l"> Large</label>
<div id="left"><button onclick="note.textContent = 'Left'">#1, "Go"</button></div>
<div><button onclick="note.textContent = 'Right'">#1, "Go"</button></div>
<input hidden id="unseen"><p id="note">Ready</p>
<table id="orderList"><tr><td>Anna<td><a href="javascript:void(note.textContent = 'Anna')">Edit</a>
<tr><td>Bob<td><a href="javascript:void(note.textContent = 'Bob')">Edit</a></table>
<iframe srcdoc="<label>Card <input id=card></label>"></iframe>
<div><template shadowrootmode="open"><label>Coupon <input name="coupon"></label></template></div>"#;

#[test]
fn a_scanned_map_has_human_names_and_works() {
    let project = Project::new();
    project.file("page.html", PAGE);
    let url = url::Url::from_file_path(project.path("page.html")).unwrap().to_string();
    project.abt(&["scan", &url, "--out", "map.csv"]).exits(0).says("Wrote 13 controls");
    let map = project.read("map.csv");
    for row in [
        "window,Orders\n",
        "control,Customer name,name=customer\n",
        "control,Country,data-testid=country\n",
        "control,Large,\"name=size;value=l\"\n",
        "control,order list,id=orderList\n",
        "control,Edit,link=Edit,\"// one in each row",
        "control,1 Go,css=#left > button,\"// found by its position",
    ] {
        assert!(map.contains(row), "{row} is not in:\n{map}");
    }
    project.abt(&["scan", &url, "--out", "map.csv"]).exits(2).says("already exists");

    let rows = format!(
        "use | map.csv
         test case | All
         navigate | {url}
         enter | Orders.Customer name | Anna
         select | Orders.Country | Chad
         enter | Orders.Search | shoes
         click | Orders.Search button
         check text | Orders.note | Searched
         set | Orders.Large | on
         click | Orders.1 Go button
         check text | Orders.note | Right
         click | Orders.Edit in row Bob
         check text | Orders.note | Bob
         enter | Orders.Card | 1
         enter | Orders.Coupon | 2"
    );
    project.sheet("book.csv", &rows);
    project.run(&["book.csv"]).exits(0);
}
