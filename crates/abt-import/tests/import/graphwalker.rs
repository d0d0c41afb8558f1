use crate::support::{faults, rows};

const MODELS: &str = r#"/* A
comment */ {"models": [
 {"name": "One", "startElementId": "e0", "actions": ["n = 0; global.x = 'a'"], "generator": "random(length(9))",
  "vertices": [{"id": "a", "name": "v_A", "sharedState": "S"}, {"id": "b", "name": "v_B", "properties": {"blocked": true}}],
  "edges": [{"id": "e0", "name": "e_Start", "targetVertexId": "a"}, {"sourceVertexId": "a", "targetVertexId": "b"},
   {"name": "e_Go", "sourceVertexId": "a", "targetVertexId": "a", "weight": 0.8, "guard": "n % 2 == 0 || global.x != 'a'"}]},
 {"name": "Two", "actions": ["var n = 5"], "vertices": [{"id": "a", "name": "v_A", "sharedState": "S"}],
  "edges": [{"name": "e_Go", "sourceVertexId": "a", "targetVertexId": "a", "guard": "f(n)", "actions": ["n -= 2; l.push(1)"]}]}
]}"#;

#[test]
fn shared_states_join_models_and_each_keeps_its_variables() {
    let found: Vec<String> =
        rows("m.json", MODELS).into_iter().filter(|row| !row.starts_with("comment")).collect();
    assert_eq!(
        found[..15],
        [
            "cluster | One",
            "reset",
            "set variable | n | 0",
            "set variable | x | #\"a\"",
            "set variable | n 2 | 5",
            "do e_Start",
            "situation | v_A",
            "check at v_A",
            "move | e_Go | v_A | 80 | #OR(MOD(n, 2) = 0, x <> \"a\")",
            "do e_Go",
            "move | e_Go 2 | v_A | 20",
            "to do | the guard `f(n)` is not translated: write it in the row above",
            "do e_Go",
            "set variable | n 2 | #n 2 - (2)",
            "to do | the action `l.push(1)` is not translated: write it with `set variable`",
        ]
    );
    assert_eq!(found[15], "play game | v_A | random | length=9");
    assert_eq!(found.iter().filter(|row| row.starts_with("define action")).count(), 3);
}

#[test]
fn a_bad_model_gets_its_line() {
    assert_eq!(
        faults("m.json", MODELS.replace("Id\": \"b", "Id\": \"c")),
        ["5: this edge's model has no vertex `c`"]
    );
    assert!(
        faults("m.json", MODELS.replace("0.8", "[]"))[0].starts_with("6: this is not a GraphWalker model")
    );
}

#[test]
fn many_starts_into_one_long_chain_are_refused() {
    let vertices = (0..=800).map(|at| format!(r#"{{"id": "c{at}"}}, {{"id": "s{at}", "name": "s"}}"#));
    let link = |from: String, to| format!(r#"{{"sourceVertexId": "{from}", "targetVertexId": "c{to}"}}"#);
    let start = |at| format!(r#"{{"targetVertexId": "s{at}"}}"#);
    let edges =
        (0..800).flat_map(|at| [link(format!("c{at}"), at + 1), link(format!("s{at}"), 0), start(at)]);
    let [vertices, edges] = [vertices.collect::<Vec<_>>().join(","), edges.collect::<Vec<_>>().join(",")];
    let model = format!(r#"{{"models": [{{"vertices": [{vertices}], "edges": [{edges}]}}]}}"#);
    assert!(faults("m.json", model)[0].contains("more than a million rows"));
}
