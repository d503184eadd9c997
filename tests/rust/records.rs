//! Tables in which each member reaches their own rows.

use crate::support::*;

pub struct Shop {
    pub lab: Lab,
    pub owner: Person,
    pub ana: Person,
    pub ben: Person,
    pub document: DocumentId,
    /// The markers in ana's row, in ben's, and in one of nobody's.
    pub secrets: [String; 3],
}

pub fn orders([anas, bens, carls]: &[String; 3]) -> String {
    format!(
        "order,owner,total,tracking\nA1001,Ana,10.10,{anas}\nB2002,ben,700,{bens}\nA1002,ana,0.20,\nC3003,carl,5,{carls}\nA1003,ana,free,\n"
    )
}

impl Shop {
    pub async fn new() -> Self {
        let (lab, secrets) = (Lab::new().await, [(); 3].map(|()| marker()));
        let owner = lab.workspace("shop").await;
        let (ana, ben) = (owner.invite("ana").await, owner.invite("ben").await);
        let document = owner.add_table("shop", "orders.csv", &orders(&secrets)).await.id.unwrap();
        Self { lab, owner, ana, ben, document, secrets }
    }

    fn all_rows(&self) -> QueryRecords {
        QueryRecords {
            document: self.document,
            key: None,
            filters: Vec::new(),
            sum: Some("Total".into()),
            limit: None,
            offset: None,
        }
    }

    /// The markers that a member gets, the same in every way to the table.
    async fn reached(&self, person: &Person) -> Vec<bool> {
        let (ticket, question) =
            (self.lab.app.offer_to_replace(self.lab.file("all.zip", "")), "Where are A1001, B2002 and C3003?");
        person.ok(ExportArchive { conversations: None, format: ExportFormat::Json, ticket }).await;
        let mut zip = zip::ZipArchive::new(std::fs::File::open(self.lab.path("all.zip")).unwrap()).unwrap();
        let table = zip.file_names().position(|name| name.unwrap().contains("orders"));
        let answer = person.ask(question).await;
        let cited = OpenCitation { conversation: answer.conversation_id, message: answer.message.id, number: 1 };
        let views = [
            table.map(|at| std::io::read_to_string(zip.by_index(at).unwrap()).unwrap()).unwrap_or_default(),
            dump(person.search("order").await),
            dump(person.call(ReadDocument { document: self.document, revision: None }).await.ok()),
            dump(person.call(self.all_rows()).await.ok()),
            self.lab.echo.last_prompt(),
        ];
        assert!(views.iter().all(|view| markers(view) == markers(&views[0])), "{views:?}");
        assert!(markers(&dump(person.call(cited).await.ok())).is_subset(&markers(&views[0])));
        self.secrets.iter().map(|secret| views[0].contains(secret)).collect()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn members_reach_their_own_rows_until_a_rule_on_the_table_itself_says_otherwise() {
    let shop = Shop::new().await;
    let Shop { lab, owner, ana, ben, document, .. } = &shop;
    lab.echo.say("Order A1001 of Ana has the tracking {} [1].");
    assert_eq!(shop.reached(owner).await, [true, true, true]);
    assert_eq!(shop.reached(ben).await, [false, true, false]);
    owner.rule(Effect::Allow, ana, Action::Download, Target::Folder(owner.folder("shop").await)).await;
    assert_eq!(shop.reached(ana).await, [true, false, false]);
    let original =
        SaveOriginal { document: *document, revision: None, ticket: lab.app.offer(vec![lab.path("original")]) };
    assert_eq!(ana.refused(original).await, Code::Forbidden);
    let told = dump((
        ana.documents().await,
        ana.ok(ListRevisions { document: *document }).await,
        ana.ok(DescribeRecords { document: *document }).await,
    ));
    assert!(!told.contains("carl") && ana.documents().await[0].bytes.is_none(), "{told}");
    assert!(owner.invite("dan").await.documents().await.is_empty());

    let rule = owner.share(ana, *document).await;
    assert_eq!(shop.reached(ana).await, [true, true, true]);
    let conversation = ana.ask("Where is B2002?").await.conversation_id;
    owner.ok(ClearRule { rule }).await;
    assert!(ana.messages(conversation).await[1].withheld);
    owner.rule(Effect::Deny, ben, Action::Read, Target::Folder(owner.folder("shop").await)).await;
    assert_eq!(shop.reached(ben).await, [false, false, false]);
}

#[tokio::test(flavor = "multi_thread")]
async fn carrel_computes_look_ups_filters_counts_and_sums_over_the_members_rows() {
    let shop = Shop::new().await;
    let totals = async |person: &Person, request: QueryRecords| {
        let found = person.ok(request).await;
        (
            found.rows.into_iter().map(|row| row[0].clone()).collect::<Vec<_>>().join(" "),
            found.count,
            found.sum,
            found.not_summed,
        )
    };
    assert_eq!(totals(&shop.ana, shop.all_rows()).await, ("A1001 A1002 A1003".into(), 3, Some(10.3), 1));
    let page = QueryRecords { limit: Some(2), offset: Some(1), ..shop.all_rows() };
    assert_eq!(totals(&shop.owner, page).await, ("B2002 A1002".into(), 5, Some(715.3), 1));
    let free = QueryRecords { key: Some("A1003".into()), ..shop.all_rows() };
    assert_eq!(totals(&shop.ana, free).await, ("A1003".into(), 1, None, 1));
    for (key, found) in [(" a1001", "A1001"), ("B2002", ""), ("A100", ""), ("A100_", ""), ("' OR 1=1 --", "")] {
        assert_eq!(totals(&shop.ana, QueryRecords { key: Some(key.into()), ..shop.all_rows() }).await.0, found);
    }
    for (column, comparison, value, found) in [
        ("total", Comparison::Equals, "10.1", "A1001"),
        ("total", Comparison::Equals, "FREE", "A1003"),
        ("total", Comparison::Greater, "5", "A1001 B2002"),
        ("total", Comparison::AtLeast, "5", "A1001 B2002 C3003"),
        ("total", Comparison::Less, "5", "A1002"),
        ("total", Comparison::AtMost, "5", "A1002 C3003"),
        ("owner", Comparison::NotEquals, "ana", "B2002 C3003"),
        ("order", Comparison::Contains, "a10", "A1001 A1002 A1003"),
        ("order", Comparison::Contains, "%", ""),
        ("order", Comparison::Greater, "b2002", "C3003"),
        ("tracking", Comparison::Less, "zz", "A1001 B2002 C3003"),
    ] {
        let filters = vec![RecordFilter { column: column.into(), comparison, value: value.into() }];
        assert_eq!(
            totals(&shop.owner, QueryRecords { filters, ..shop.all_rows() }).await.0,
            found,
            "{column} {comparison:?} {value}"
        );
    }
    assert_eq!(
        shop.ana.refused(QueryRecords { sum: Some("price".into()), ..shop.all_rows() }).await,
        Code::InvalidInput
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn owners_who_are_no_members_are_reported_and_can_be_matched_later() {
    let shop = Shop::new().await;
    let Shop { owner, document, secrets, .. } = &shop;
    let again = owner.add_table("shop", "orders.csv", &orders(secrets)).await;
    assert!(again.status == FileStatus::Unchanged && again.warnings.concat().contains("“carl”"), "{again:?}");
    assert_eq!(
        dump(owner.ok(DescribeRecords { document: *document }).await.unmatched),
        r#"[{"name":"carl","rows":1}]"#
    );

    let carl = owner.invite("carl").await;
    assert!(!carl.finds(&secrets[2]).await);
    let matched =
        owner.ok(SetRecordColumns { document: *document, owner_column: Some("OWNER".into()), key_column: None }).await;
    assert!(matched.unmatched.is_empty() && carl.finds(&secrets[2]).await);

    // Whoever is given a removed member's name does not get their rows with it.
    owner.ok(RemoveMember { member: carl.id }).await;
    assert!(!owner.invite("carl").await.finds(&secrets[2]).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_revision_keeps_the_owner_column_and_replaces_what_earlier_turns_said() {
    let shop = Shop::new().await;
    let Shop { lab, owner, ana, ben, document, secrets: [old, bens, carls] } = &shop;
    let (hers, his, new) = (ana.ask("Where is my order?").await, ben.ask("Where is my order?").await, marker());
    assert!(hers.message.text.contains(old));

    let refused = owner
        .import(owner.adding(lab.file("orders.csv", format!("order,client\nA1001,{new}\n")), "shop"))
        .await
        .remove(0);
    assert!(refused.status == FileStatus::Failed && refused.message.unwrap().contains("no column “owner”"));
    assert_eq!(owner.add("shop", "orders.csv", &orders(&[new.clone(), bens.clone(), carls.clone()])).await, *document);
    assert_eq!(markers(&ana.follow_up(hers.conversation_id, "Where is order A1001?").await.message.text), [new].into());
    assert_eq!(ana.messages(hers.conversation_id).await[1].standing, Standing::Changed);
    assert_eq!(ben.messages(his.conversation_id).await[1].standing, Standing::Current);

    owner.ok(DeleteDocument { document: *document, erase_derived: true }).await;
    for secret in [old, bens, "carl"] {
        assert!(lab.files_holding(owner.workspace, secret).await.is_empty(), "{secret}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn naming_the_owner_column_later_takes_the_table_from_the_folders_readers() {
    let lab = Lab::new().await;
    let (owner, secrets) = (lab.workspace("shop").await, [(); 3].map(|()| marker()));
    let (ana, document) = (owner.invite("ana").await, owner.add("shop", "orders.csv", &orders(&secrets)).await);
    owner.rule(Effect::Allow, &ana, Action::Manage, Target::Folder(owner.folder("shop").await)).await;
    assert!(ana.finds(&secrets[1]).await);
    let set = SetRecordColumns { document, owner_column: Some("owner".into()), key_column: None };
    assert_eq!(ana.refused(set.clone()).await, Code::Forbidden);
    assert_eq!(
        ana.refused(StartImport { owner_column: Some("owner".into()), ..ana.adding(lab.path("orders.csv"), "shop") })
            .await,
        Code::Forbidden
    );

    assert_eq!(owner.ok(DescribeRecords { document }).await.columns, ["order", "owner", "total", "tracking"]);
    assert_eq!(owner.ok(set).await.key_column.unwrap(), "order");
    assert!(ana.finds(&secrets[0]).await && !ana.finds(&secrets[1]).await);
    assert_eq!(ana.refused(ReadDocument { document, revision: Some(1) }).await, Code::Forbidden);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_table_keeps_its_owners_through_the_trash_the_removal_of_its_folder_and_a_new_key_column() {
    let Shop { lab, owner, ana, document, secrets, .. } = Shop::new().await;
    let (folder, items) = (owner.folder("shop").await, vec![Item::Document(document)]);
    owner.rule(Effect::Allow, &ana, Action::Read, Target::Folder(folder)).await;
    let has_only_her_rows = async || markers(&dump(ana.search("order").await)) == [secrets[0].clone()].into();

    owner.ok(TrashItems { items: items.clone() }).await;
    assert_eq!(owner.add("shop", "orders.csv", &(orders(&secrets) + "\n")).await, document);
    assert!(has_only_her_rows().await);

    let mut set = crate::command_line::carrel(
        &lab,
        PASSPHRASE,
        &["records", "set", &document.to_string(), "--key-column", "tracking"],
    );
    assert!(set.output().unwrap().status.success() && has_only_her_rows().await);

    owner.ok(TrashItems { items: items.clone() }).await;
    owner.ok(DeleteFolder { folder }).await;
    owner.ok(KeepItems { items }).await;
    assert!(has_only_her_rows().await);
}

#[tokio::test(flavor = "multi_thread")]
async fn totals_are_not_summed_again_and_what_cannot_be_compared_is_refused() {
    let lab = Lab::new().await;
    let owner = lab.workspace("shop").await;
    let rows = "order,owner,total,day,due\nA1,owner,100,2026-01-15,03/15/2026\nSubtotal,,100,,\nA2,owner,\"1,200.00\",soon,11/02/2025\n,,1300,,\n";
    let document = owner.add_table("", "orders.csv", rows).await.id.unwrap();
    let query = async |column: &str, value: &str| {
        let filters =
            vec![RecordFilter { column: column.into(), comparison: Comparison::AtLeast, value: value.into() }];
        let found = owner
            .call(QueryRecords { document, key: None, filters, sum: Some("total".into()), limit: None, offset: None })
            .await;
        found.map(|found| (found.sum.unwrap(), found.not_compared)).map_err(|error| error.code())
    };
    assert_eq!((query("total", "0").await, query("day", "2026-01-01").await), (Ok((1300.0, 0)), Ok((100.0, 1))));
    for value in ["01/01/2026", "2026-01-01", "15 March 2026"] {
        assert_eq!(query("due", value).await, Ok((100.0, 0)), "{value}");
    }
    for (column, value) in [("total", "1,000"), ("total", "$1000"), ("due", "03/04/2026"), ("order", "5")] {
        assert_eq!(query(column, value).await, Err(Code::InvalidInput), "{column} {value}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn currencies_are_summed_apart_and_a_range_takes_in_its_last_day() {
    let lab = Lab::new().await;
    let owner = lab.workspace("shop").await;
    let rows = "owner;paid;total\nowner;01.03.2026;0,10 €\nowner;31.03.2026 17:45;0,20 €\nowner;01.04.2026;7,50 CHF\n";
    let document = owner.add_table("", "orders.csv", rows).await.id.unwrap();
    let until = async |day: &str| {
        let filters = json!([{ "column": "paid", "comparison": "at_most", "value": day }]);
        let request = json!({ "document": document, "filters": filters, "sum": "total" });
        let found = owner.send("query_records", request).await.unwrap();
        json!([found["count"], found["sum"], found["sums"]])
    };
    assert_eq!(until("2026-03-31").await, json!([2, 0.3, { "EUR": 0.3 }]));
    assert_eq!(until("1 April 2026").await, json!([3, null, { "CHF": 7.5, "EUR": 0.3 }]));
}
