"""Tables about unrelated things. The mean of their vectors is what any table shares with any other.

The collection's own mean will not do: where most tables are of one type, it is that type.
"""

BACKGROUND = (
    ("name, age, address, notes", "name: Maria Lopez, John Carter, Wei Zhang, Amina Yusuf, Peter Novak"),
    ("item, price, quantity, total", "item: desk lamp, garden hose, coffee grinder, wool blanket, stapler"),
    ("id, title, date, status", "title: Annual report, Getting started, The long way home, Meeting notes"),
    ("place, region, area, elevation", "place: Springfield, Port Louis, North Ridge, Santa Clara, Eastwood"),
    ("team, played, won, lost, points", "team: Rovers, United, Red Wings, Athletic, Wanderers"),
    ("compound, formula, mass", "compound: ethanol, sodium chloride, benzene, glucose, ammonia"),
    ("dish, ingredients, servings, time", "dish: lentil soup, apple pie, fried rice, goulash, pancakes"),
    ("parameter, type, default, description", "parameter: timeout, max_size, user_id, verbose, output_path"),
    ("course, teacher, room, credits", "course: Algebra, World History, Organic Chemistry, Drawing, Economics"),
    ("organisation, contact, phone, website", "organisation: Harbour Trust, Acme Ltd, Ministry of Health, Red Cross"),
    ("model, year, weight, power", "model: XR-200, Falcon 9, Classic II, Pro Max, Series 5"),
    ("category, amount, percent, change", "category: salaries, travel, other, maintenance, supplies"),
    ("event, start, end, venue", "event: Spring fair, Opening ceremony, Jazz night, Final, Workshop"),
    ("no, term, meaning, example", "term: abide, however, threshold, gentle, to borrow"),
    ("code, condition, cases, rate", "condition: asthma, fracture, influenza, migraine, diabetes"),
    ("rank, kind, size, colour, count", "kind: granite, oak, salmon, cumulus, cotton"),
)
