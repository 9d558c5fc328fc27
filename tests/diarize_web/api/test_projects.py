from django.test import Client

JSON = "application/json"


def test_a_project_from_its_making_to_its_deletion(with_token, owner, stranger):
    api, guest = with_token(owner), with_token(stranger)
    url = f"/api/v1/projects/{api.post('/api/v1/projects', {'name': 'Calls'}, JSON).json()['id']}"
    assert api.patch(url, {"default_methods": ["mgsc", "hmm"]}, JSON).json()["default_methods"] == ["hmm", "mgsc"]
    assert guest.get(url).status_code == 404

    withdrawn, link = (api.post(f"{url}/invitations", {"role": "viewer"}, JSON).json() for _ in range(2))
    assert api.delete(f"{url}/invitations/{withdrawn['id']}").status_code == 204
    assert [set(one) for one in api.get(f"{url}/invitations").json()] == [{"id", "role", "expires_at"}]
    key = link["link"].rstrip("/").rpartition("/")[2]
    assert guest.post("/api/v1/invitations/accept", {"key": key}, JSON).json()["role"] == "viewer"
    assert guest.patch(f"{url}/members/stranger", {"role": "owner"}, JSON).status_code == 403
    assert api.patch(f"{url}/members/stranger", {"role": "reviewer"}, JSON).status_code == 200
    assert api.get(f"{url}/members").json()["items"] == [
        {"username": "owner", "role": "owner", "active": True},
        {"username": "stranger", "role": "reviewer", "active": True},
    ]
    listed = guest.get("/api/v1/projects").json()["items"]
    assert [(one["role"], one["personal"]) for one in listed] == [("reviewer", False), ("owner", True)]

    assert api.delete(f"{url}/members/stranger").status_code == 204
    assert guest.get(url).status_code == 404
    assert api.delete(url).status_code == 204
    assert api.get(url).status_code == 404


def test_a_token_is_shown_once_and_stops_working_when_revoked(with_token, owner):
    api = with_token(owner)
    made = api.post("/api/v1/tokens", {"name": "Nightly"}, JSON).json()
    nightly = Client(headers={"Authorization": f"Bearer {made['token']}"})
    assert nightly.get("/api/v1/me").json()["username"] == "owner"
    assert made["token"] not in api.get("/api/v1/tokens").text
    assert api.delete(f"/api/v1/tokens/{made['id']}").status_code == 204
    assert nightly.get("/api/v1/me").status_code == 401
